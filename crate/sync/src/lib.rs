//! Cairn's protocol and storage logic as a state machine, free of I/O.
