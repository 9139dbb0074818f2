"""What the study's metrics mean, in the words of the report."""

MEANINGS = {
    "ratings_pearson": "human ratings",
    "ratings_spearman": "the order of human ratings",
    "ratings_pearson_unattested": "ratings of unattested forms",
    "ratings_spearman_unattested": "the order of unattested forms",
    "legal_auc": "legal against illegal test forms",
    "auc_matched": "held-out forms against matched strings",
    "auc": "held-out forms against any strings",
    "ocp_adjacent_auc": "avoiding adjacent pairs of one place",
    "ocp_nonadjacent_auc": "avoiding distant pairs of one place",
}
"""The metrics that a model can win or lose on. A preference in doubling is not one."""
