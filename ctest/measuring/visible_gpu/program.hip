#include <stdio.h>
#include <stdlib.h>

int main() { printf("sees GPU %s\n", getenv("HIP_VISIBLE_DEVICES")); }
