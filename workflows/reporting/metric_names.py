"""What each metric is called in a heading or on an axis."""

METRIC_NAMES = {
    # Phonotactics
    "auc_matched": "AUC against matched strings",
    "auc": "AUC against any strings",
    "held_out_log_likelihood": "Log likelihood (nats a segment)",
    "legal_auc": "AUC of legal against illegal forms",
    "ocp_adjacent_auc": "Avoidance of adjacent pairs (AUC)",
    "ocp_nonadjacent_auc": "Avoidance of distant pairs (AUC)",
    "doubling_preference": "Preference for final doubling",
    # People's data
    "ratings_spearman": "Spearman's ρ with ratings",
    "ratings_pearson": "Pearson's r with ratings",
    "ratings_partial": "Partial r with ratings",
    "ratings_pearson_fitted": "Pearson's r with ratings, at the best temperature",
    "ratings_temperature": "Best temperature",
    "times_gain": "Gain in R² of log reaction time",
    "times_base_r2": "R² of log reaction time, from the controls",
    "production_pearson": "Pearson's r with productions",
    "production_pearson_centred": "Centred r with productions",
    "production_pearson_pooled": "Pooled r with productions",
    "production_log_likelihood": "Log likelihood of productions",
    "production_ceiling": "Speakers' ceiling on the centred r",
    "modal_agreement": "Agreement with people's commonest form",
    # Inflection
    "recoding_accuracy": "Forms recoded",
    "recall_accuracy": "Forms recalled (winner reading)",
    "recall_accuracy_s21": "Forms recalled (as in S21)",
    "prediction_accuracy": "Symbols predicted",
    "held_out_recall_accuracy": "Held-out forms recalled (winner reading)",
    "held_out_prediction_accuracy": "Symbols predicted in held-out forms",
    "nonword_recall_accuracy": "Nonwords recalled (winner reading)",
    "nonword_prediction_accuracy": "Symbols predicted in nonwords",
    "trie_accuracy": "Symbols predicted by a trie",
    "trigram_accuracy": "Symbols predicted by trigrams",
    "bigram_accuracy": "Symbols predicted by bigrams",
    "sharing_within": "Nodes shared within a paradigm",
    "sharing_between": "Nodes shared between paradigms",
    "connection_entropy": "Entropy of connections (bits)",
    "first_epoch": "Epoch of first recall (winner reading)",
    "first_epoch_s21": "Epoch of first recall (as in S21)",
    # Wug tests
    "wug_accuracy": "Accuracy of inflecting new lemmas",
    "test_accuracy": "Accuracy on the tests",
    "chance": "Accuracy of guessing",
}
"""A metric that is not here is called by its own words, as `nodes_used` is "Nodes used"."""

METRIC_SUFFIXES = {
    "_common": "on forms that all models score",
    "_unattested": "unattested forms",
    "_regular": "regular forms",
    "_irregular": "irregular forms",
    "_novel": "novel forms",
    "_ceiling": "ceiling",
}
