"""The fields that a column can be read as, and the names that each goes by.

This is the allow-list: a column that is not here, such as an owner's name or an agent's phone, is
never kept. `names.py` matches other spellings of these names, so each is listed once.
"""

# Where a file has several of a field's names, the earliest here wins.
FIELDS = {
    "id": "id zpid property_id home_id listing_key key",
    "mls": "mls_id mls_number mls mls_link listing_id listing_number ml_number",
    "parcel": "parcel parcel_number parcel_id apn pin account_number accout_number parid folio pid",
    "url": "url property_url listing_url detail_url link href",
    "address": """situs_address site_address street_address property_address address
        unparsed_address full_street_line full_address address_1 address_line_1 street
        address_line street_line formatted_street_line formatted_address line line_1
        location_address situs physical_address""",
    "street_number": "street_number house_number st_number property_address_street_number",
    "street_dir": """street_dir street_dir_prefix street_direction property_address_street_dir
        property_address_dir""",
    "street_name": "street_name st_name property_address_street_name",
    "street_suffix": "street_suffix property_address_street_suffix property_address_suffix sfx street_designation",
    "street_dir_suffix": "street_dir_suffix",
    "unit": """unit unit_number apartment_number apt property_address_unit_number address_line_2
        property_unit""",
    "city": "situs_city site_city property_city physical_city city town",
    "state": "situs_state site_state property_state state state_or_province state_code",
    "zip": """situs_zip site_zip property_zip physical_zip zip zip_code postal_code
        zip_or_postal_code postcode zip5""",
    "postcode": "",
    "area": """neighborhood neighbourhood neighborhoods neighborhood_name mls_area_major suburb
        mls_area assessment_neighborhood area district""",
    "area_number": "area_number market_area neighborhood_code",
    "lat": "lat latitude lattitude",
    "lon": "lon longitude lng long longtitude",
    "status": "standard_status status home_status listing_status mls_status status_type",
    "sold": "is_sold sold",
    "rental": "is_rental for_rent is_for_rent",
    "pending": "is_pending",
    "contingent": "is_contingent",
    "type": "property_type home_type type type_of_property p_type house_type building_type",
    "subtype": "property_sub_type subtype residential_type",
    "units": """units number_of_units number_of_units_total unit_count living_units dwelling_units
        residential_units nr_of_units""",
    "price": "price current_price unformatted_price",
    "ask": "ask list_price asking_price ask_price asking",
    "original_ask": "original_ask original_list_price original_price",
    "sale_price": "sale_price sold_price close_price sale_amount sold_for",
    "sale_date": """sale_date sold_on sold_date date_sold close_date actual_close_date date_of_sale
        sale_date_mon_yr""",
    "sale_year": "sale_year",
    "sale_month": "sale_month",
    "sale_day": "sale_day",
    "last_sale_price": "last_sale_price last_sold_price previous_sale_price last_sale_amount",
    "last_sale_date": "last_sale_date last_sold_date previous_sale_date",
    "list_date": "list_date listed_on listing_date listing_contract_date on_market_date",
    "days_on_market": "days_on_market dom days_on_mls days_on_zillow cdom cdom_days_on_market",
    "observed_on": "observed_on as_of as_of_date scraped_at timestamp",
    "estimate": "estimate zestimate estimated_value",
    "deed": """deed book_page reception_no reception_number document_number instrument_number
        legal_reference doc_no""",
    "deed_type": "deed_type instrument_type instr_typ_desc",
    "caveat": "caveat non_use_code",
    "open_market": """open_market arms_length is_arms_length qualified qualified_sale valid_sale
        sale_validity sale_qualification""",
    "multi_parcel": "multi_parcel is_multisale multi_parcel_sale",
    "parcel_count": "parcel_count number_of_parcels num_parcels_sale",
    "sold_vacant": "sold_vacant sold_as_vacant vacant_at_sale",
    "distress": "distress distress_sale is_short_sale",
    "sale_conditions": "special_listing_conditions sale_conditions sale_condition sale_description",
    "transaction": "transaction transaction_type sale_type listing_type sale_or_lease sale_or_rent",
    "may_show": "internet_entire_listing_display_yn",
    "may_show_address": "internet_address_display_yn",
    "may_estimate": "internet_automated_valuation_display_yn",
    "beds": "beds bedrooms bedrooms_total beds_total number_of_beds bedroom2 bedroom_abv_gr",
    "baths": """baths bathrooms baths_total bathrooms_total bathrooms_total_decimal
        baths_consolidated number_of_baths bathrooms_total_integer""",
    "full_baths": "full_baths bathrooms_full f_baths f_bath number_of_full_baths",
    "three_quarter_baths": "three_quarter_baths bathrooms_three_quarter 34_baths",
    "half_baths": "half_baths bathrooms_half h_baths h_bath number_of_half_baths",
    "sqft": """living_area sqft_living living_area_sqft living_size living_space sqft square_feet
        finished_living_area finished_area finished_sqft heated_area heated_sqft house_size
        house_sqft house_size_sqft floor_area floor_size floor_area_sqft interior_sqft area_sqft
        size_sqft gross_living_area gla sfla building_area building_size building_sqft
        gross_square_feet above_grade_finished_area above_grd_sf gba living_gba""",
    "sqm": "sqm living_area_sqm living_sqm floor_area_sqm area_sqm size_sqm building_area_sqm",
    "sqft_units": "sqft_units living_area_units",
    "lot_sqft": "lot_sqft lot_size_square_feet lot_area_sqft land_square_feet est_land_sf",
    "lot_sqm": "lot_sqm lot_size_sqm lot_area_sqm",
    "acres": "acres acreage lot_acres lot_size_acres lot_area_acres",
    "hectares": "hectares lot_hectares lot_size_hectares lot_area_hectares",
    "lot_size": "lot_area_value lot_size_area lot_size lot_area",
    "lot_units": "lot_units lot_size_units lot_area_units lot_area_unit lot_size_unit",
    "year_built": "year_built built actual_year_built construction_year const_year ayb",
    "hoa": "hoa hoa_month hoa_fee monthly_hoa_fee association_fee",
    "hoa_period": "hoa_period association_fee_frequency",
    "has_hoa": "has_hoa association_yn hoa_yn",
    "tax": "tax tax_annual_amount annual_tax tax_amount",
    "tax_history": "tax_history",
    "assessed": "assessed assessed_value tax_assessed_value",
    "assessed_year": "assessed_year tax_assessed_year assessment_year tax_year",
    "description": "description public_remarks listing_remarks marketing_remarks description_text",
    "photo": "photo primary_photo photo_url img_src image image_url",
    "photos": "photos alt_photos photo_urls images image_urls media",
    "open_house_date": "open_house_date next_open_house_date",
    "open_house_start": "open_house_start open_house_start_time next_open_house_start_time",
    "open_house_end": "open_house_end open_house_end_time next_open_house_end_time",
    "open_houses": "open_houses open_house_schedule open_house_details open_house_info",
    "time_zone": "time_zone",
    "condition": "condition",
    "quality": "quality grade",
    "view": "view",
    "waterfront": "waterfront waterfront_yn waterfront_property_yn",
    "floors": "floors stories number_of_stories bldg_des",
    "garage": "garage garage_spaces parking_garage garage_cars",
    "fireplaces": "fireplaces fireplaces_total",
    "pool": "pool has_pool pool_yn pv_pool pool_private_yn",
    "basement_sqft": "basement_sqft basemt_tot_sf",
    "finished_basement_sqft": "finished_basement_sqft basemt_fin_sf below_grade_finished_area",
    "year_remodeled": "year_remodeled yr_renovated year_renovated yr_rmdl",
    "irrigation_rights": "irrigation_rights irrigation_water_rights_yn",
    "use": """land_use_description use_description class_description land_use use property_use
        property_class category_code_description principal_use land_use_code use_code""",
    "zoning": "zoning zone",
}

# The fields whose cells hold a list or an object, which is kept whole as JSON.
STRUCTURED = ("photo", "photos", "open_houses", "tax_history", "history", "hoa_details")
PRICES = frozenset({"price", "ask", "sale_price", "last_sale_price"})
DATES = frozenset(
    {"sale_date", "last_sale_date", "list_date", "observed_on", "event_date", "open_house_date"}
)
