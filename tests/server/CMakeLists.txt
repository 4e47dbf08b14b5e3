camsync_tests(cs_server)
