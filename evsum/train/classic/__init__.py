"""Training the models of the classic methods. Each is named after its method."""
