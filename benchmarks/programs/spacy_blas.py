"""For `spacy train --code`: multiply with NumPy's BLAS, which is quicker than spaCy's own."""

from thinc.api import NumpyOps, set_current_ops

set_current_ops(NumpyOps(use_blis=False))
