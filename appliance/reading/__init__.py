"""One frame: the model file, the classifier, and the pipeline that they are part of."""
