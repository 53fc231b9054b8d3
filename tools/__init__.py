"""Not shipped: rebuilds the committed networks, poses and screenshots."""
