"""scikit-learn's estimator checks, less those that demand its own sentences or exceptions."""

import warnings

from sklearn.utils.estimator_checks import check_estimator

DEMAND_THEIR_WORDING = [
    "estimators_unfitted",
    "n_features_in_after_fitting",
    "complex_data",
    "dtype_object",
    "estimators_empty_data_messages",
    "classifiers_regression_target",
    "supervised_y_2d",
    "classifier_not_supporting_multiclass",
    "fit2d_predict1d",
    "requires_y_none",
]


def failed_checks(estimator):
    """{name of check: exception} for each check that fails and is not exempt."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        results = check_estimator(estimator, on_fail=None, on_skip=None)
    assert len(results) > 30
    return {
        result["check_name"]: result["exception"]
        for result in results
        if result["status"] == "failed"
        and result["check_name"].removeprefix("check_") not in DEMAND_THEIR_WORDING
    }
