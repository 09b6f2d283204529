"""Each assignment's checks and hints. Reading them gives the answers away: try the task first."""
