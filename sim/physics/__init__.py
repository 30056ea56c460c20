"""The simulated table. Only this package knows PyBullet."""
