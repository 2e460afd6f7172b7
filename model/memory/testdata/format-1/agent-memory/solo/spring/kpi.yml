benchtui_format: 1
agent: solo
projet: spring
patterns:
  - pattern_id: tested
    stack: go
    validations: 3
    kpi_score: 1.00
    graduated: true
    last_validated: 2027-03-04
    variance: true
updated_at: 2027-03-04
