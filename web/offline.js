// Lets the app load without a network.
