kindling_sanitize_folder()

add_library(kindling_training STATIC
    batches.cpp checkpoint_file.cpp checkpoints.cpp device.cpp gpt.cpp grad_scaler.cpp layers.cpp learner.cpp
    loader.cpp memory_ledger.cpp models.cpp optimizer.cpp recompute.cpp resnet.cpp session.cpp)
target_link_libraries(kindling_training PUBLIC kindling_protocol kindling::torch PRIVATE Threads::Threads)
target_precompile_headers(kindling_training PRIVATE <torch/nn/module.h> <nlohmann/json.hpp>)
