"""From a matrix of losses or predictions to the bounds that hold for it."""
