# CMake reads this inside llama.cpp's own project, to leave out work that Usher gains nothing from.

# llama-cpp-python forces on the library behind llama.cpp's command-line tools, with its HTTP
# client, but never loads it. An ordinary variable overrides the forced one.
set(LLAMA_BUILD_COMMON OFF)

# Most of libllama loads models and describes their graphs, for well over a hundred architectures.
# The arithmetic is all in ggml, so only the files that work on every token need full optimisation.
function(usher_optimise_busy_files_only)
    set(busy llama-batch llama-context llama-grammar llama-graph llama-kv-cache llama-quant llama-sampler llama-vocab unicode)
    list(TRANSFORM busy REPLACE ".+" "${PROJECT_SOURCE_DIR}/src/\\0.cpp")
    target_compile_options(llama PRIVATE -O1)
    set_source_files_properties(${busy} TARGET_DIRECTORY llama PROPERTIES COMPILE_OPTIONS -O3)
endfunction()
cmake_language(DEFER CALL usher_optimise_busy_files_only)
