#include "textflag.h"

// bitOf turns a byte's high four bits into the bit that stands for them in a Set. Past ASCII there is none.
DATA bitOf<>+0(SB)/8, $0x8040201008040201
DATA bitOf<>+8(SB)/8, $0
GLOBL bitOf<>(SB), RODATA|NOPTR, $16

// These are repeated in every byte.
DATA bytes<>+0(SB)/4, $0x0f0f0f0f
DATA bytes<>+4(SB)/4, $0x0a0a0a0a  // a newline
DATA bytes<>+8(SB)/4, $0x46464646  // takes '9' to 127, the largest signed byte
DATA bytes<>+12(SB)/4, $0x75757575 // what that makes of the byte before '0'
DATA bytes<>+16(SB)/4, $0x30303030 // '0'
GLOBL bytes<>(SB), RODATA|NOPTR, $20

// The 32 bytes from 32-n on keep the first n of a block.
DATA keep<>+0(SB)/8, $-1
DATA keep<>+8(SB)/8, $-1
DATA keep<>+16(SB)/8, $-1
DATA keep<>+24(SB)/8, $-1
GLOBL keep<>(SB), RODATA|NOPTR, $64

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
	VPBROADCASTD   bytes<>+0(SB), Y4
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
	VPBROADCASTD   bytes<>+0(SB), Y4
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

// MIX adds the block in Y0 to the hash in X8 and X9. Two rounds of AES spread each bit over all others.
#define MIX \
	VEXTRACTI128 $1, Y0, X1  \
	VAESENC      X0, X8, X8  \
	VAESENC      X1, X9, X9  \
	VAESENC      X4, X8, X8  \
	VAESENC      X5, X9, X9

// func line(text string) (length int, hash uint64)
TEXT ·line(SB), NOSPLIT, $0-32
	MOVQ         text_base+0(FP), SI
	MOVQ         text_len+8(FP), DX
	SUBQ         $32, DX
	VPBROADCASTD bytes<>+4(SB), Y4
	VPBROADCASTD bytes<>+8(SB), Y5
	VPBROADCASTD bytes<>+12(SB), Y6
	VPBROADCASTD bytes<>+16(SB), Y7
	VMOVDQA      X6, X8
	VMOVDQA      X7, X9
	XORL         AX, AX

block:
	CMPQ      AX, DX
	JGT       unended
	VMOVDQU   (SI)(AX*1), Y0
	VPCMPEQB  Y4, Y0, Y1
	VPMOVMSKB Y1, BX

	// Each digit becomes '0'.
	VPADDB    Y5, Y0, Y1
	VPCMPGTB  Y6, Y1, Y1
	VPBLENDVB Y1, Y7, Y0, Y0
	TESTL     BX, BX
	JNE       ended
	MIX
	ADDQ      $32, AX
	JMP       block

ended:
	// The newline stays, so that lines of different lengths differ.
	BSFL    BX, BX
	ADDQ    BX, AX
	LEAQ    keep<>+31(SB), CX
	SUBQ    BX, CX
	VPAND   (CX), Y0, Y0
	MIX
	VAESENC X9, X8, X8
	VAESENC X4, X8, X8
	VAESENC X5, X8, X8
	MOVQ    AX, length+16(FP)
	VMOVQ   X8, hash+24(FP)
	VZEROUPPER
	RET

unended:
	MOVQ $-1, length+16(FP)
	MOVQ $0, hash+24(FP)
	VZEROUPPER
	RET
