# How each method responds to noise, to a hole and to the kernel's width.
studies:
  noise and holes:
    kind: embedding
    points: [swiss_roll, swiss_hole]
    method: [unfolding, hessian, laplacian, diffusion, lle, isomap]
    noise: [0, 0.6]
  # No width makes the textbook method unroll the sheet: its first eigenvectors are all harmonics.
  width:
    kind: embedding
    method: laplacian
    textbook: [true, false]
    width: [0.5, 1, 2, 4]
