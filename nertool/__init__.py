"""Named-entity recognition for Korean and English."""
