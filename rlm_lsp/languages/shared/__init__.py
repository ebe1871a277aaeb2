"""What the front ends of several languages have in common."""
