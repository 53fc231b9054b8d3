"""Recording one signer's letters as pictures of the hand alone. See docs/recording.md."""
