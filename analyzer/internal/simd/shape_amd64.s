#include "textflag.h"

// These are repeated in every byte.
DATA bytes<>+0(SB)/4, $0x0a0a0a0a // a newline
DATA bytes<>+4(SB)/4, $0x46464646 // takes '9' to 127, the largest signed byte
DATA bytes<>+8(SB)/4, $0x76767676 // what that makes of '0'
GLOBL bytes<>(SB), RODATA|NOPTR, $12

// The 32 bytes from 32-n on keep the first n of a block.
DATA keep<>+0(SB)/8, $-1
DATA keep<>+8(SB)/8, $-1
DATA keep<>+16(SB)/8, $-1
DATA keep<>+24(SB)/8, $-1
GLOBL keep<>(SB), RODATA|NOPTR, $64

// SEED takes the seed in X7, and makes it the starts of the two halves of a hash, in X7 and X10.
#define SEED \
	VPBROADCASTD bytes<>+4(SB), Y5 \
	VPBROADCASTD bytes<>+8(SB), Y6 \
	VAESENC      X5, X7, X7        \
	VAESENC      X6, X7, X7        \
	VAESENC      X5, X7, X10

// BLIND makes all digits in Y0 alike, and keeps the other bytes apart.
#define BLIND \
	VPADDB  Y5, Y0, Y0 \
	VPMINSB Y6, Y0, Y0

// MIX adds the block in Y0 to the hash in X8 and X9. Two rounds of AES spread each bit over all others.
#define MIX \
	VEXTRACTI128 $1, Y0, X1  \
	VAESENC      X0, X8, X8  \
	VAESENC      X1, X9, X9  \
	VAESENC      X7, X8, X8  \
	VAESENC      X10, X9, X9

// SUM leaves the hash in BX.
#define SUM \
	VAESENC X9, X8, X8  \
	VAESENC X7, X8, X8  \
	VAESENC X10, X8, X8 \
	VMOVQ   X8, BX      \
	BTSQ    $63, BX

// func lines(text string, from int, seed uint64, found []Line, table unsafe.Pointer, slots int, size uintptr) int
TEXT ·lines(SB), NOSPLIT, $0-88
	MOVQ         text_base+0(FP), SI
	MOVQ         text_len+8(FP), DX
	MOVQ         from+16(FP), AX
	VMOVQ        seed+24(FP), X7
	MOVQ         found_base+32(FP), DI
	MOVQ         found_len+40(FP), R8
	MOVQ         table+56(FP), R11
	MOVQ         slots+64(FP), R12
	MOVQ         size+72(FP), R13
	DECQ         R12
	SEED
	VPBROADCASTD bytes<>+0(SB), Y4
	LEAQ         keep<>+31(SB), R10
	SUBQ         $32, DX
	XORL         R9, R9

line:
	CMPQ    R9, R8
	JGE     done
	VMOVDQA X7, X8
	VMOVDQA X10, X9
	JMP     block

next:
	MIX
	ADDQ $32, AX

block:
	CMPQ      AX, DX
	JGT       done
	VMOVDQU   (SI)(AX*1), Y0
	VPCMPEQB  Y4, Y0, Y1
	VPMOVMSKB Y1, BX
	BLIND
	TESTL     BX, BX
	JEQ       next

	// The newline stays, so that lines of different lengths differ.
	TZCNTL BX, BX
	ADDQ   BX, AX
	NEGQ   BX
	VPAND  (R10)(BX*1), Y0, Y0
	MIX
	SUM
	MOVQ   AX, (DI)
	MOVQ   BX, 8(DI)
	MOVQ   BX, CX
	SHRQ   $32, CX
	ANDQ   R12, BX
	ANDQ   R12, CX
	IMULQ  R13, BX
	IMULQ  R13, CX
	PREFETCHT0 (R11)(BX*1)
	PREFETCHT0 (R11)(CX*1)
	ADDQ   $16, DI
	INCQ   R9
	INCQ   AX
	JMP    line

done:
	MOVQ R9, ret+80(FP)
	VZEROUPPER
	RET

// func shape(text string, seed uint64) uint64
TEXT ·shape(SB), NOSPLIT, $0-32
	MOVQ    text_base+0(FP), SI
	MOVQ    text_len+8(FP), DX
	VMOVQ   seed+16(FP), X7
	SEED
	VMOVDQA X7, X8
	VMOVDQA X10, X9
	LEAQ    -32(SI)(DX*1), DX

block:
	VMOVDQU (SI), Y0
	BLIND
	MIX
	ADDQ    $32, SI
	CMPQ    SI, DX
	JLT     block

	// The last block overlaps the one before.
	VMOVDQU (DX), Y0
	BLIND
	MIX
	SUM
	MOVQ    BX, ret+24(FP)
	VZEROUPPER
	RET
