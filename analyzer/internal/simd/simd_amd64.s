#include "textflag.h"

// bitOf turns a byte's high four bits into the bit that stands for them in a Set. Past ASCII there is none.
DATA bitOf<>+0(SB)/8, $0x8040201008040201
DATA bitOf<>+8(SB)/8, $0
GLOBL bitOf<>(SB), RODATA|NOPTR, $16

DATA lowHalf<>+0(SB)/4, $0x0f0f0f0f
GLOBL lowHalf<>(SB), RODATA|NOPTR, $4

// MASK tests the text in Y0 and Y1, whose bitOf is in Y2 and Y3, against one set.
#define MASK(set) \
	VBROADCASTI128 set(DI), Y4 \
	VPSHUFB        Y0, Y4, Y5  \
	VPSHUFB        Y1, Y4, Y6  \
	VPAND          Y2, Y5, Y5  \
	VPAND          Y3, Y6, Y6  \
	VPCMPEQB       Y7, Y5, Y5  \
	VPCMPEQB       Y7, Y6, Y6  \
	VPMOVMSKB      Y5, AX      \
	VPMOVMSKB      Y6, BX      \
	SHLQ           $32, BX     \
	ORQ            BX, AX      \
	NOTQ           AX

// func masks(sets *Sets, text *byte) (a, b, c, d uint64)
TEXT ·masks(SB), NOSPLIT, $0-48
	MOVQ           sets+0(FP), DI
	MOVQ           text+8(FP), SI
	VMOVDQU        (SI), Y0
	VMOVDQU        32(SI), Y1
	VPBROADCASTD   lowHalf<>(SB), Y4
	VBROADCASTI128 bitOf<>(SB), Y5
	VPSRLW         $4, Y0, Y2
	VPSRLW         $4, Y1, Y3
	VPAND          Y4, Y2, Y2
	VPAND          Y4, Y3, Y3
	VPSHUFB        Y2, Y5, Y2
	VPSHUFB        Y3, Y5, Y3
	VPXOR          Y7, Y7, Y7
	MASK(0)
	MOVQ           AX, a+16(FP)
	MASK(16)
	MOVQ           AX, b+24(FP)
	MASK(32)
	MOVQ           AX, c+32(FP)
	MASK(48)
	MOVQ           AX, d+40(FP)
	VZEROUPPER
	RET

// func skip(set *Set, text string) int
TEXT ·skip(SB), NOSPLIT, $0-32
	MOVQ           set+0(FP), DI
	MOVQ           text_base+8(FP), SI
	MOVQ           text_len+16(FP), DX
	VBROADCASTI128 (DI), Y3
	VPBROADCASTD   lowHalf<>(SB), Y4
	VBROADCASTI128 bitOf<>(SB), Y5
	VPXOR          Y7, Y7, Y7
	XORL           AX, AX

	// The last block may reach past the end, but not into the next page.
	LEAQ  -1(SI)(DX*1), BX
	ANDL  $4095, BX
	MOVQ  DX, CX
	CMPL  BX, $(4096-32)
	JLE   start
	ANDQ  $-32, CX

start:
	TESTQ CX, CX
	JEQ   done

block:
	VMOVDQU   (SI)(AX*1), Y0
	VPSRLW    $4, Y0, Y1
	VPAND     Y4, Y1, Y1
	VPSHUFB   Y1, Y5, Y1
	VPSHUFB   Y0, Y3, Y0
	VPAND     Y1, Y0, Y0
	VPCMPEQB  Y7, Y0, Y0
	VPMOVMSKB Y0, BX
	TESTL     BX, BX
	JNE       stopped
	ADDQ      $32, AX
	CMPQ      AX, CX
	JLT       block
	JMP       done

stopped:
	BSFL BX, BX
	ADDQ BX, AX

done:
	CMPQ    AX, DX
	CMOVQGT DX, AX
	MOVQ    AX, ret+24(FP)
	VZEROUPPER
	RET
