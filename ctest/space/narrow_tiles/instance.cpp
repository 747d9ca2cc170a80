int main() { return {{M_XDL_PER_WAVE}} > 0 ? 0 : 1; }
