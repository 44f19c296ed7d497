"""The headers under which other tools write each role.

Each role has tiers. The first tier with a match decides, and two matches in one tier are refused.
Letter case, spaces, hyphens and underscores make no difference.
"""

QUERY = [
    "query_id",
    "qid topic_id topic question_id search_id request_id impression_id",
    "query query_text query_string question user_input search_term user_id user customer_id",
    "id",
]
# In PyTerrier's files docno is the document's id, and docid its place in the index.
DOCUMENT = [
    "docno",
    "doc_id",
    "corpus_id pid passage_id document_id chunk_id product_id item_id article_id movie_id sku",
    "doc document item product",
]
RANK = ["rank", "position pos ranking"]
SCORE = ["score", "similarity sim prediction"]
GRADE = [
    "grade",
    "is_relevant",
    "relevance rel relevant label rating judgment judgement esci_label",
]

# Columns that hold all the documents of a query in one cell.
RETRIEVED = [
    "retrieved_ids retrieved_doc_ids retrieved_context_ids doc_ids predicted_ids result_ids",
    "retrieved retrieved_docs prediction predictions predicted recommendations recommended results",
    "retrieved_contexts",
    "ctxs contexts hits",
]
RELEVANT = [
    "relevant_ids relevant_doc_ids reference_context_ids expected_ids ground_truth_ids gold_ids"
    " positive_ids",
    "relevant relevant_docs relevant_id expected_id gold_id actual",
    "reference_contexts",
    "ground_truth expected",
    "ratings",
]

# Further names, for the fields of the records in such a cell.
ENTRY_ID = ["id"]
ENTRY_LABEL = ["has_answer"]

ALL = [QUERY, DOCUMENT, RANK, SCORE, GRADE, RETRIEVED, RELEVANT]
KNOWN = {name for tiers in ALL for tier in tiers for name in tier.split()}
