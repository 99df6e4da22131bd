// slide: kernel
__global__ void tally(const int *dice,
                      int *sixes) {
    int seen[64] = {};
    for (int k = 0; k < 4; k++)
        seen[dice[k]]++;
    sixes[threadIdx.x] = seen[6];
}
// end
