# Writes HEADER with VERSION and a digest of FILES' contents. An unchanged header keeps its time stamp.
foreach(file IN LISTS FILES)
    if(file)
        file(SHA256 "${file}" digest)
        string(APPEND digests "${digest}")
    endif()
endforeach()
string(SHA256 build "${digests}")
string(SUBSTRING "${build}" 0 16 build)
file(CONFIGURE OUTPUT "${HEADER}" CONTENT [[
#pragma once
#define TDI_ENGINE_VERSION "@VERSION@"
#define TDI_ENGINE_BUILD "@build@"
]] @ONLY)
