camsync_tests(cs_proto)
