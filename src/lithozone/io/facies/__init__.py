"""Tables of facies, and of the costs of mistaking them."""
