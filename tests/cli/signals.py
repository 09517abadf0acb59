import signal


def heed_ctrl_c():
    """For a child process: a shell starts background jobs, such as this test run, with SIGINT ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
