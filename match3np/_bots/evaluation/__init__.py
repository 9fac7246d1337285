"""What a position is worth: a sum of terms, and a network that corrects it for one level."""
