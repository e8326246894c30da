"""How visitors ask: what a question seeks, what it is about, and which day it means."""
