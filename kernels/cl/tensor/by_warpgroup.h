/* multiply_stage() with wgmma, for compute capability 9.0. Four warps multiply 64 rows by all their columns, straight
 * from local memory, and go on while that runs.
 *
 * The driver compiles for a target that lacks these instructions. So they start as comments, and the library takes out
 * the mark and changes the target in the PTX that comes back. COLUMNS is 16, 32, 64, 96, 128, 160, 192 or 256. */
#define TEXT_OF(tokens) #tokens
#define TEXT(macro) TEXT_OF(macro)

#if OPERAND == F32
#define FORM "k8.f32.tf32.tf32"
#define MAJORS ""
#else
#if OPERAND == F16
#define FORM "k16.f32.f16.f16"
#else
#define FORM "k16.f32.bf16.bf16"
#endif
#define MAJORS ", " TEXT(TRANSPOSED) ", " TEXT(TRANSPOSED)
#endif

/* An instruction names every sum. These are the names, and the operands, for each number of columns. */
#define NAMES_16 "%2,%3,%4,%5,%6,%7,%8,%9"
#define NAMES_32 NAMES_16 ",%10,%11,%12,%13,%14,%15,%16,%17"
#define NAMES_64 NAMES_32 ",%18,%19,%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31,%32,%33"
#define NAMES_96 NAMES_64 ",%34,%35,%36,%37,%38,%39,%40,%41,%42,%43,%44,%45,%46,%47,%48,%49"
#define NAMES_128 NAMES_96 ",%50,%51,%52,%53,%54,%55,%56,%57,%58,%59,%60,%61,%62,%63,%64,%65"
#define NAMES_160 NAMES_128 ",%66,%67,%68,%69,%70,%71,%72,%73,%74,%75,%76,%77,%78,%79,%80,%81"
#define NAMES_192 NAMES_160 ",%82,%83,%84,%85,%86,%87,%88,%89,%90,%91,%92,%93,%94,%95,%96,%97"
#define NAMES_256                                                                              \
    NAMES_192 ",%98,%99,%100,%101,%102,%103,%104,%105,%106,%107,%108,%109,%110,%111,%112,%113" \
              ",%114,%115,%116,%117,%118,%119,%120,%121,%122,%123,%124,%125,%126,%127,%128,%129"
#define FOUR(d) "+f"((d)[0]), "+f"((d)[1]), "+f"((d)[2]), "+f"((d)[3])
#define SUMS_16(d) FOUR(d), FOUR(d + 4)
#define SUMS_32(d) SUMS_16(d), SUMS_16(d + 8)
#define SUMS_64(d) SUMS_32(d), SUMS_32(d + 16)
#define SUMS_96(d) SUMS_64(d), SUMS_32(d + 32)
#define SUMS_128(d) SUMS_64(d), SUMS_64(d + 32)
#define SUMS_160(d) SUMS_128(d), SUMS_32(d + 64)
#define SUMS_192(d) SUMS_128(d), SUMS_64(d + 64)
#define SUMS_256(d) SUMS_128(d), SUMS_128(d + 64)

/* A matrix's descriptor holds, from the low end and in pieces: its address, the step between blocks of columns, and
 * that between groups of 8 rows; then the kind of swizzle. */
#if PIECES == 8
#define HIGH_WORD "0x40000040"
#else
#define HIGH_WORD "0x80000020"
#endif

/* Of a matrix that starts at `line`, a multiple of 64 if it is transposed. The swizzle goes by address. */
INLINE uint low_word(local const piece *matrix, uint line) {
    const uint address = SHARED_ADDRESS(matrix) / PIECE_BYTES + line * (TILE_K / PIECE_OPERANDS);
    return ((TRANSPOSED ? TILE_K * PIECES : 1) << 16) + address;
}

INLINE void multiply_stage(local const piece *stage, accumulators *sums) {
    const uint warp = WARPS_DOWN * WARPS_ACROSS > 4 ? warp_number() : 0;
    const uint left = low_word(stage, warp % WARPS_DOWN / 4 * 64);
    const uint right = low_word(stage + LEFT_SIZE, WARPS_ACROSS > 1 ? warp / WARPS_DOWN * COLUMNS : 0);
    __asm__ volatile(SM_90A_MARK "wgmma.fence.sync.aligned;" ::: "memory");
    UNROLLED (int step = 0; step < SHIFTS * TILE_K; step += SLICE) {
        const int shift = step / TILE_K, k = step % TILE_K;
        const uint further = TRANSPOSED ? k * PIECES : k / PIECE_OPERANDS;
        UNROLLED (int block = 0; block < ROW_BLOCKS; block++) {
            uint a = left + further + block * (LEFT_SIZE / ROW_BLOCKS) + shift * PIECES;
            uint b = right + further + shift * RIGHT_SIZE;
            /* The descriptors are outputs too, only so that their numbers come first. */
            __asm__ volatile(SM_90A_MARK "{.reg .b64 a, b; mov.b64 a, {%0, " HIGH_WORD "}; mov.b64 b, {%1, " HIGH_WORD
                                         "};"
                                         "wgmma.mma_async.sync.aligned.m64n" TEXT(COLUMNS) FORM
                             " {" JOIN(NAMES_, COLUMNS) "}, a, b, 1, 1, 1" MAJORS ";}"
                             : "+r"(a), "+r"(b), JOIN(SUMS_, COLUMNS)(sums->of[block]));
        }
    }
    __asm__ volatile(SM_90A_MARK "wgmma.commit_group.sync.aligned;" ::: "memory");
}

#define await_products(pending) \
    __asm__ volatile(SM_90A_MARK "wgmma.wait_group.sync.aligned " TEXT(pending) ";" ::: "memory")

INLINE void await_sums(accumulators *sums) {
    await_products(0);
    /* Keeps the compiler from reading a sum before that. */
    EACH_SUM (block, i)
        __asm__ volatile("" : "+f"(sums->of[block][i]));
}
