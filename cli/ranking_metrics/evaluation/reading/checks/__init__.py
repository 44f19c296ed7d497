"""The last step: whether the rows mean what they seem to, alone and beside their labels."""
