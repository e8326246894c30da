"""Sound, camera, screen, servos and GPIO: a real and a replayed one of each."""
