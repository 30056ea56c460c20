"""What differs from one operating system to the next: keyboards and gamepads, as pyglet reports them."""
