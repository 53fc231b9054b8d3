"""Recording one signer's letters: pictures of the hand alone, and paths. See docs/recording.md."""
