"""Simulations that check the statistics through the real SQL. Each module is a command."""
