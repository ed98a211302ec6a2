#include "textflag.h"

// These are repeated for every four bytes.
DATA slot<>+0(SB)/4, $0x5f5f5f5f // Slot's mask
DATA slot<>+4(SB)/4, $0x9e3779b1 // and its factor
DATA slot<>+8(SB)/4, $7
DATA slot<>+12(SB)/4, $1
DATA slot<>+16(SB)/4, $0x100
GLOBL slot<>(SB), RODATA|NOPTR, $20

// SLOTS hashes every fourth place, from a place of the block on. It stores the bytes that hold their marks, and leaves the bits in a register.
#define SLOTS(place, to, one, bits) \
	VPAND   place(SI), Y4, Y0 \
	VPMULLD Y5, Y0, Y0        \
	VPSRLD  $18, Y0, Y1       \
	VMOVDQU Y1, to(SP)        \
	VPSRLD  $15, Y0, Y1       \
	VPSRLD  $12, Y0, Y0       \
	VPAND   Y6, Y1, Y1        \
	VPAND   Y6, Y0, Y0        \
	VPSLLVD Y1, one, Y1       \
	VPSLLVD Y0, one, Y0       \
	VPOR    Y0, Y1, bits

// LOOK puts the marks of two neighbouring slots in X1 and X2. A gather would be slow on many processors.
#define LOOK(slot, byte) \
	MOVL    slot(SP), BX              \
	MOVL    (slot+32)(SP), R8         \
	VPINSRB $byte, (DI)(BX*1), X1, X1 \
	VPINSRB $byte, (DI)(R8*1), X2, X2

// func marked(m *Marks, s string, places int) uint64
TEXT ·marked(SB), NOSPLIT, $64-40
	MOVQ         m+0(FP), DI
	MOVQ         s_base+8(FP), SI
	MOVQ         places+24(FP), DX
	VPBROADCASTD slot<>+0(SB), Y4
	VPBROADCASTD slot<>+4(SB), Y5
	VPBROADCASTD slot<>+8(SB), Y6
	VPBROADCASTD slot<>+12(SB), Y8
	VPBROADCASTD slot<>+16(SB), Y9
	VPXOR        X7, X7, X7
	XORL         AX, AX
	XORL         CX, CX

block:
	SLOTS(0, 0, Y8, Y3)
	SLOTS(2, 32, Y9, Y2)
	VPOR       Y2, Y3, Y3
	VEXTRACTI128 $1, Y3, X2
	VPACKUSDW  X2, X3, X3
	VPXOR      X1, X1, X1
	VPXOR      X2, X2, X2
	LOOK(0, 0)
	LOOK(4, 1)
	LOOK(8, 2)
	LOOK(12, 3)
	LOOK(16, 4)
	LOOK(20, 5)
	LOOK(24, 6)
	LOOK(28, 7)
	VPUNPCKLBW X2, X1, X1
	VPANDN     X3, X1, X1
	VPCMPEQB   X7, X1, X1
	VPMOVMSKB  X1, BX
	SHLQ       CX, BX
	ORQ        BX, AX
	ADDQ       $32, SI
	ADDQ       $16, CX
	CMPQ       CX, DX
	JLT        block

	MOVQ AX, ret+32(FP)
	VZEROUPPER
	RET
