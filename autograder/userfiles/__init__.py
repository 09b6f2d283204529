"""The plumbing for users' files, which `course` shares. A bad file raises ValueError."""
