camsync_tests(camsync_static PkgConfig::ENET)
