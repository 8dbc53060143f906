"""The steps around training: preparing corpora and vectors, and running a file of stages."""
