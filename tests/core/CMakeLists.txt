add_google_tests(core_tests TBB::tbb nlohmann_json::nlohmann_json)
