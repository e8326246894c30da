"""What Usher brings up unasked: whether it can stand alone, whether it is news, and the quiz."""
