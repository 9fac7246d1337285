"""Many games or boards, advanced side by side."""
