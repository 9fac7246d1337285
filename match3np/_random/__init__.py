"""Seeds, and the streams of random numbers that they give."""
