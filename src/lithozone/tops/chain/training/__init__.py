"""Learning the picker's parts from the interpreted wells."""
