"""Turn what a user gives into what the algorithms need, or say what is wrong with it.

Every message says what was given, what is needed and what to try. Rows and columns count from 0.
"""

# ruff: noqa: F401
from coursekit.core.validation.fitted import (
    as_new_samples,
    check_columns,
    check_fitted,
    known_columns,
    remember_columns,
)
from coursekit.core.validation.groups import check_groups_whole
from coursekit.core.validation.labels import as_label_pair as as_label_pair
from coursekit.core.validation.labels import (
    as_labels,
    encode_classes,
    encode_signs,
    numbered,
    unique_labels,
)
from coursekit.core.validation.options import (
    as_generator,
    check_choice,
    check_flag,
    check_integer,
    check_number,
    check_positive,
)
from coursekit.core.validation.samples import (
    MAX_DENSE_BYTES,
    SPARSE_BELOW,
    as_matrix,
    as_samples,
    as_vector,
    check_dense_size,
    column_names,
    dense_if_full,
    is_missing,
)
from coursekit.core.validation.spelling import matches
from coursekit.core.validation.weights import Targets, as_counts, as_targets, as_weights
