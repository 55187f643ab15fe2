"""Can all courses be finished, given their prerequisites? After the course schedules of Reasoning Gym."""
