// A test gives an instance its own code by writing include/extra_<number>.hpp before the first build.
#if __has_include("extra_{{NUMBER}}.hpp")
#include "extra_{{NUMBER}}.hpp"
#endif

extern "C" int puts(const char*);

int main() { return puts("counter<{{NUMBER}}>") < 0; }
