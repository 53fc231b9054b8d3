"""Teaching the network that recognises moving letters."""
