"""From a hand to text: the model file, the classifier and the speller."""
